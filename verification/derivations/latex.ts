import { GREEK } from "../../lib/formula/spelling.js";
import { nameToTex } from "../../lib/formula/tex.js";
import { entryOf, isProse, summaryOf, titleOf } from "./report.js";
import type { CheckedLine, CheckResult } from "./result.js";

const PREAMBLE = String.raw`\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{amsmath,graphicx}
\setlength{\parindent}{0pt}
\setlength{\parskip}{4pt}
\raggedright
% A formula on a line of its own, made smaller if it is too wide.
\newcommand{\formula}[1]{\smallskip\par\sbox0{\quad$\displaystyle #1$}%
  \ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\usebox0}\else\usebox0\fi\par}
\newcommand{\remark}[1]{{\nopagebreak\small\leftskip2em #1\par}}`;

const MATH = new Map([
  ...[...GREEK].map(([name, letter]) => [letter, nameToTex(name)] as const),
  ...Object.entries({
    ...{
      "\\": "\\backslash",
      "{": "\\{",
      "}": "\\}",
      "<": "<",
      ">": ">",
      "|": "|",
      "~": "\\sim",
      "−": "-",
      "·": "\\cdot",
    },
    ...{ "→": "\\to", "∞": "\\infty", "√": "\\surd", "≈": "\\approx", "≤": "\\le", "≥": "\\ge", "×": "\\times" },
    ...{ "²": "{}^2", "³": "{}^3", "′": "{}'", "∂": "\\partial", "…": "\\ldots", "±": "\\pm" },
  }),
]);
const TEXT = new Map(
  Object.entries({
    "^": "\\^{}",
    '"': "''",
    "–": "--",
    "—": "---",
    "‘": "`",
    "’": "'",
    "“": "``",
    "”": "''",
    ß: "\\ss{}",
  }),
);
const ACCENTS = new Map(
  Object.entries({ "\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0304": "=", "\u0308": '"' }),
);

/** Text that stays text. A character that plain LaTeX lacks is shown by its code point. */
function escapeLatex(text: string): string {
  return text.normalize("NFD").replace(/([a-zA-Z])(\p{M})|[^a-zA-Z\d .,;:!?()[\]'*+=/@-]/gu, (whole, letter, mark) => {
    if (ACCENTS.has(mark)) return `\\${ACCENTS.get(mark)}{${letter}}`;
    if ("#$%&_".includes(whole)) return `\\${whole}`;
    if (MATH.has(whole)) return `$${MATH.get(whole)}$`;
    return (
      TEXT.get(whole) ??
      (/\s/.test(whole) ? " " : `${letter ?? ""}[U+${(mark ?? whole).codePointAt(0).toString(16).toUpperCase()}]`)
    );
  });
}

/** Text in which ε_g gets its subscript. */
const prose = (text: string): string =>
  escapeLatex(text).replace(/(?<=\$|\b[a-zA-Z])\\_([a-zA-Z\d]{1,2})\b/g, "\\textsubscript{$1}");

function block(line: CheckedLine): string {
  if (isProse(line)) return line.kind === "heading" ? `\\subsection*{${prose(line.text)}}` : prose(line.text);
  const { text, tex, verdict, details } = entryOf(line);
  const remarks = [...(verdict ? [`\\textbf{${verdict}.}`] : []), ...details.map(escapeLatex)];
  const shown = tex ? `\\formula{${tex}}` : `\\quad\\texttt{${escapeLatex(text)}}\\par`;
  return `${shown}${remarks.length > 0 ? `\n\\remark{${remarks.join(" ")}}` : ""}`;
}

/** The result as a LaTeX document. */
export function checkLatex(result: CheckResult): string {
  const start = `\\begin{document}\n\\section*{${titleOf(result)}}\n${summaryOf(result)}`;
  return `${[PREAMBLE, start, ...result.lines.map(block), "\\end{document}"].join("\n\n")}\n`;
}
