/**
 * Numbers the lines through items that come in order of `place` along an axis. An item joins a line of its `series`
 * that reached the place before it, or any earlier place if `bridge`. Otherwise it starts a line, so gaps stay in sight.
 */
export function numberLines(items: readonly { place: number; series: string }[], bridge: boolean): number[] {
  const ends = new Map<string, { place: number; line: number }[]>();
  let count = 0;
  return items.map(({ place, series }) => {
    const open = (ends.get(series) ?? []).filter((end) => bridge || end.place >= place - 1);
    const { line } = open[0]?.place < place ? open.splice(0, 1)[0] : { line: count++ };
    ends.set(series, [...open, { place, line }]);
    return line;
  });
}
