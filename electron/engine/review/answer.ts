/** The JSON object that a model's answer ends with, bare or in its last fenced block. */
export function lastJsonIn(answer: string): unknown {
  const fenced = answer.split(/^```\w*[ \t]*\r?$/m).at(-2)
  const bare = answer.slice(answer.lastIndexOf('\n{') + 1)
  for (const text of [answer, bare, fenced ?? '']) {
    try {
      return JSON.parse(text)
    } catch {
      // The next place may hold it.
    }
  }
  return null
}
