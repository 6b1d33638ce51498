// Draws text as a terminal would show it, in SVG.

const [FONT_SIZE, CHARACTER_WIDTH, LINE_HEIGHT, MARGIN] = [14, 8.5, 20, 20];
const [BACKGROUND, PLAIN] = ['#0d1117', '#e6edf3'];
const FONTS = "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace";

/** By how a line starts. */
const COLOURS: [start: RegExp, colour: string][] = [
  [/^#/, '#8b949e'],
  [/^>/, '#79c0ff'],
  [/^(OK|keepgreen:)/, '#56d364'],
  [/^HELD/, '#e3b341'],
  [/^REVERTED/, '#ff7b72'],
];

export function drawTerminal(text: string): string {
  const lines = text.split('\n');
  const width = Math.ceil(Math.max(...lines.map(({ length }) => length)) * CHARACTER_WIDTH) + 2 * MARGIN;
  const height = lines.length * LINE_HEIGHT + 2 * MARGIN;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img">`,
    "<title>keepgreen's answers in an agent's session</title>",
    `<rect width="${width}" height="${height}" rx="8" fill="${BACKGROUND}"/>`,
    `<g font-family="${FONTS}" font-size="${FONT_SIZE}">`,
    ...lines.flatMap((line, index) => (line ? drawLine(line, index) : [])),
    '</g>',
    '</svg>\n',
  ].join('\n');
}

function drawLine(line: string, index: number): string {
  const colour = COLOURS.find(([start]) => start.test(line))?.[1] ?? PLAIN;
  const escaped = line.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  return `<text x="${MARGIN}" y="${MARGIN + FONT_SIZE + index * LINE_HEIGHT}" fill="${colour}">${escaped}</text>`;
}
