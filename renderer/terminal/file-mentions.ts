interface FileMention {
  path: string
  line: number
  column: number
  /** Where it stands in the text; `end` is exclusive. */
  start: number
  end: number
}

const WORD = /([\p{L}\p{M}\p{N}_.~@+/-]+)(?::(\d{1,9})(?::(\d{1,9}))?)?/gu
const URL = /[a-z]+:\/\/\S+/gi

/** What might be `path`, `path:line` or `path:line:column`. Only the disk can tell for sure. */
export function fileMentions(text: string): FileMention[] {
  const withoutUrls = text.replace(URL, (url) => ' '.repeat(url.length))
  return [...withoutUrls.matchAll(WORD)].flatMap((match) => {
    const [whole, word = '', line, column] = match
    // A full stop after a bare path ends the sentence.
    const path = line ? word : word.replace(/\.+$/, '')
    if (!/\p{L}/u.test(path) || !(line || /[./]/.test(path))) return []
    const end = match.index + (line ? whole : path).length
    return [{ path, line: Number(line ?? 1), column: Number(column ?? 1), start: match.index, end }]
  })
}
