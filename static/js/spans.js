// Spans of words in a sentence. Every offset counts code points, as the server's do, so 𠮷 is one.

const RUNS_OF_ONE_SCRIPT = /\p{sc=Han}+|[\p{sc=Katakana}ー]+|[\p{sc=Latin}\p{N}]+|[^]/gu;
const MARKS_ONLY = /^[\s\p{P}→⇒]+$/u;
const CLAUSE_END = /[、，,。→⇒]$/u;

function segments(text) {
  if (!Intl.Segmenter) return text.match(RUNS_OF_ONE_SCRIPT) ?? [];
  return [...new Intl.Segmenter("ja", { granularity: "word" }).segment(text)].map(({ segment }) => segment);
}

/** The words of a text, also cut where a given span starts or ends. */
export function wordsOf(text, spans) {
  const characters = [...text];
  const edges = new Set([0, ...spans.flatMap(({ start, end }) => [start, end])]);
  let reached = 0;
  for (const segment of segments(text)) edges.add((reached += [...segment].length));
  const sorted = [...edges].sort((one, other) => one - other);
  return sorted.slice(1).map((end, index) => {
    const start = sorted[index];
    return { start, end, text: characters.slice(start, end).join("") };
  });
}

export const overlap = (one, other) => one.start < other.end && other.start < one.end;

const isSolid = (word) => !MARKS_ONLY.test(word.text);

/** The words that a new span could start on. */
export const freeWords = (words, taken) => words.filter((word) => isSolid(word) && !taken.some((span) => overlap(word, span)));

/** Those of the free words that follow a comma or another span. */
export function clauseStarts(words, taken) {
  const free = freeWords(words, taken);
  return free.filter((word) => {
    const before = words[words.indexOf(word) - 1];
    return !before || CLAUSE_END.test(before.text) || taken.some((span) => overlap(before, span));
  });
}

/** The span with its "start" or "end" moved by a word; or null, if it would vanish or run into another. */
export function resized(span, side, step, words, others) {
  const edges = words.map((word) => word[side]);
  const edge = step > 0 ? edges.find((at) => at > span[side]) : edges.findLast((at) => at < span[side]);
  const moved = { start: span.start, end: span.end, [side]: edge };
  return moved.start < moved.end && !others.some((other) => overlap(moved, other)) ? moved : null;
}

/** The span of a drag between two words, without the marks at its ends. Dragged outwards by an end word, a span grows. */
export function dragged(from, to, words, spans) {
  const covered = { start: Math.min(from.start, to.start), end: Math.max(from.end, to.end) };
  const solid = words.filter((word) => overlap(word, covered) && isSolid(word));
  if (!solid.length) return null;
  const grows = (span) => (span.end === from.end && to.end > from.end) || (span.start === from.start && to.start < from.start);
  const grown = spans.find(grows) ?? solid[0];
  return { start: Math.min(grown.start, solid[0].start), end: Math.max(grown.end, solid.at(-1).end) };
}
