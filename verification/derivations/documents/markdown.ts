// A Markdown document, cut into headings, prose and mathematics.
import { fromMarkdown } from "mdast-util-from-markdown";
import { mathFromMarkdown } from "mdast-util-math";
import { math } from "micromark-extension-math";
import { expandMacros } from "./macros.js";
import { blank, hasRelation, newlines, type Piece, words } from "./pieces.js";
import { plainPieces } from "./plain.js";
import { alternate, DISPLAY, displayPieces, headingPieces, INLINE, labelled, textPieces, topicIn } from "./prose.js";

type Node = ReturnType<typeof fromMarkdown>["children"][number];

/** Bold and italic marks, table rules, links' targets and quotation marks. A star between two factors stays. */
const MARKUP =
  /(?<![\p{L}\d)}*]|[\p{L}\d)}] (?=\*+ ))[*_]{1,3}(?=\p{L}{2}|[($`])|^\*+(?=\p{L})|(?<=\p{L}{2}[.:]?|[$`)][.:]?)[*_]{1,3}(?=[\s.,:]|$)|(?<=\])\([^()\s]*\/[^()\s]*\)|^[ \t]*>+/gmu;

/** Text with no dollars may be the lines of a worksheet. */
function prosePieces(text: string, line: number): Piece[] {
  if (!/\$|\\\(/.test(text)) return plainPieces(text, line);
  const [topic] = /^\s*topic\s*:.*/i.exec(text) ?? [""];
  return [...topicIn(topic, line), ...labelled(text.slice(topic.length), line, (rest) => textPieces(rest, line))];
}

export function markdownPieces(source: string): Piece[] {
  const text = expandMacros(source.replace(/^---\n(?:\w+:.*\n(?:[ \t].*\n)*)+---\n/, blank));
  // Markdown takes the rows of a display for lists and headings unless its dollars stand alone, so it is shown one word.
  // Dollars that are never closed would open a display that runs to the end of the document.
  const masked = text
    .replace(DISPLAY, (display) => (/```/.test(display) ? display : `$${"x".repeat(display.length - 2)}$`))
    .replace(/^( *)\$\$/gm, "$1xx");
  const tree = fromMarkdown(masked, { extensions: [math()], mdastExtensions: [mathFromMarkdown()] });
  const lineAt = (offset: number): number => 1 + newlines(text.slice(0, offset));
  const rangeOf = ({ position }: Node): [number, number] => [position?.start.offset ?? 0, position?.end.offset ?? 0];

  /** A paragraph's text, in which a formula between backticks stands between dollars. */
  const paragraph = (node: Node & { type: "paragraph" }): string => {
    const [start, end] = rangeOf(node);
    const code = (_: string, inside: string): string =>
      hasRelation(inside) && !/--|\$/.test(inside) ? `$${inside}$` : ` ${blank(inside)} `;
    const plain = text
      .slice(start, end)
      .replace(/\$`|`\$/g, "$ ")
      .replace(/`([^`]+)`/g, code)
      .replace(/<!--[\s\S]*?-->|<\/?(?:br|b|i|u|em|strong)\s*\/?>/g, blank);
    const isTable = /^\s*\|?\s*:?-+:?\s*\|/m.test(plain);
    const kept = new RegExp(
      `${DISPLAY.source}|${INLINE.source}|(?<markup>${MARKUP.source}${isTable ? "|\\|" : ""})`,
      "gmu",
    );
    return plain.replace(kept, (found, ...rest) =>
      rest.at(-1).markup === undefined ? found : found === "|" ? ";" : blank(found),
    );
  };

  const walk = (node: Node): Piece[] => {
    const [start, end] = rangeOf(node);
    const line = lineAt(start);
    const inner = text.slice(start, end).replace(/^ *(```|~~~).*|(```|~~~) *$/g, "");
    switch (node.type) {
      case "heading":
        return headingPieces(inner.replace(/^#+|\n[\s=-]+$/g, ""), line);
      case "paragraph":
        return [...alternate(paragraph(node), line, DISPLAY, displayPieces, prosePieces), words("gap", line)];
      case "math":
        return displayPieces(inner.replaceAll("$", " "), line);
      case "code":
        if (/^(math|latex|tex)$/.test(node.lang ?? "")) return displayPieces(inner, line);
        return /^(text|txt|)$/.test(node.lang ?? "") ? plainPieces(inner, line) : [];
      case "html": {
        const comment = /^<!--([\s\S]*)-->$/.exec(inner.trim());
        return comment
          ? topicIn(comment[1], line)
          : plainPieces(inner.replace(/<!--[\s\S]*?-->|<\/?[a-z][^<>]*>/g, blank), line);
      }
      case "listItem":
        return [words("item", line), ...node.children.flatMap(walk)];
      default:
        return "children" in node ? node.children.flatMap(walk) : [];
    }
  };
  return tree.children.flatMap(walk);
}
