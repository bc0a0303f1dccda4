/** Widths in em that are close to those of DejaVu Sans. An underscore marks a subscript, and is not drawn. */
const WIDTHS: [characters: RegExp, ems: number][] = [
  [/_/, 0],
  [/[ \u00a0.,:;()iljtfrIJ⁰¹²³⁴-⁻₀-₉-]/, 0.38],
  [/[mMW%—]/, 0.97],
  [/[w=→∞+−×<>≠≤≥±^]/, 0.84],
  [/[A-Z]/, 0.73],
];
const USUAL_WIDTH = 0.64;

/** The width of a line of text, in the unit of `fontSize`. */
export function textWidth(text: string, fontSize: number): number {
  let ems = 0;
  for (const character of text) ems += WIDTHS.find(([characters]) => characters.test(character))?.[1] ?? USUAL_WIDTH;
  return ems * fontSize;
}

/** Text in lines no wider than `width`. "K − 1 = 3" stays whole, a last symbol stays with its word, and a word breaks only if it is wider than a line. */
export function wrapText(text: string, fontSize: number, width: number): string[] {
  const fits = (line: string): boolean => textWidth(line.trimEnd(), fontSize) <= width;
  const words = text.split(/(?<=(?<![=→−]) )(?![=→−]|\p{L}_\w+$)/u).flatMap((word) => (fits(word) ? word : [...word]));
  const lines = [""];
  for (const word of words) {
    if (fits(lines[lines.length - 1] + word)) lines[lines.length - 1] += word;
    else lines.push(word);
  }
  return lines.map((line) => line.trim());
}
