/** What the usage of a flag says, such as `--heat-map`, `--no-verdict` or `--of <activations...>`. */
export interface Usage {
  long: string;
  /** Its key among a command's options, such as `heatMap`. */
  name: string;
  /** A switch is `on`, or with "no-" `off`. Any other flag takes one word or several. */
  form: "on" | "off" | "word" | "words";
}

export function readUsage(usage: string): Usage {
  const [long, argument] = usage.split(" ");
  const name = long.replace(/^--(no-)?/, "").replace(/-(.)/g, (_dash, letter) => letter.toUpperCase());
  if (argument) return { long, name, form: argument.includes("...") ? "words" : "word" };
  return { long, name, form: long.startsWith("--no-") ? "off" : "on" };
}
