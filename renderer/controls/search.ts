/**
 * Keeps the entries that hold every word of the query, those where the words start a word first.
 * It is not fuzzy, because "stop api" must not land on the Stop of an unrelated peer.
 */
export function search<T>(entries: readonly T[], query: string, textOf: (entry: T) => string): T[] {
  const wanted = query.toLowerCase().split(/\s+/).filter(Boolean)
  return entries
    .map((entry) => ({ entry, score: scoreOf(textOf(entry).toLowerCase(), wanted) }))
    .filter(({ score }) => score >= 0)
    .sort((a, b) => b.score - a.score)
    .map(({ entry }) => entry)
}

function scoreOf(text: string, wanted: string[]): number {
  const words = text.split(/[\s…]+/)
  let score = 0
  for (const part of wanted) {
    if (words.includes(part)) score += 2
    else if (words.some((word) => word.startsWith(part))) score += 1
    else if (!text.includes(part)) return -1
  }
  return score
}
