import t from "tap";
import { loadKernel } from "./kernel.js";
import bytes from "./matrix-product.wasm.js";

t.test("a job beyond a kernel's room is refused with its size, and the machine is not blamed", async (t) => {
  const { reserve } = loadKernel(bytes, 2 ** 20);
  t.equal(reserve(5 * 2 ** 20).byteLength, 5 * 2 ** 20);
  t.throws(() => reserve(6 * 2 ** 20), { name: "InputError", message: /at least 6 MB .* limit is 5 MB/ });
});
