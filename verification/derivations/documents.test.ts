import t from "tap";
import { check, checkFigure, checkHtml, checkLatex, checkRows, checkText } from "../../entry/verification.js";
import { toSvg } from "../../lib/svg.js";
import { toCsv } from "../../lib/table.js";

const result = await check(
  [
    "## =HYPERLINK(1) <script>alert(1)</script> }",
    String.raw`# \input{secret} ^^5c $ & % ~ é 😀 ε_g`,
    "-R_pl = -1/sqrt(K(2K-1)) # <b>",
    "eps_pl ≈ 1.5e-2 at K = 3",
  ].join("\n"),
  { topic: "online" },
);

t.test("text says how each line was read and never claims a proof", async (t) => {
  t.match(checkText(result), "✓ line 3: -R_pl = -1/sqrt(K*(2*K - 1))\n    Verified numerically.");
  t.match(checkText(result), "At K = 3, the left side is 0.02029658866 and the right side is 0.015.");
  t.match(checkText(result), "2 claims: 1 verified numerically, 1 fails.");
});

t.test("HTML is self-contained, with MathML, and a user's text stays text", async (t) => {
  const html = await checkHtml(result);
  t.match(html, "<msqrt>");
  t.match(html, "&#60;script&#62;");
  t.notMatch(html, /<script|<link|src=|href=|url\(/);
});

t.test("LaTeX is ASCII, and a user's text stays text", async (t) => {
  const latex = checkLatex(result);
  t.match(
    latex,
    String.raw`$\backslash$input$\{$secret$\}$ \^{}\^{}5c \$ \& \% $\sim$ \'{e} [U+1F600] $\varepsilon $\textsubscript{g}`,
  );
  t.match(latex, String.raw`\varepsilon _{\mathrm{pl}} \approx 1.5\times 10^{-2}`);
  t.notMatch(latex, /[^\n -~]/);
});

t.test("CSV cells and figure labels stay text", async (t) => {
  t.match(toCsv(checkRows(result)), "3,'=HYPERLINK(1) <script>alert(1)</script> },'-R_pl");
  t.match(await toSvg(checkFigure(result)), "digits of agreement");
});
