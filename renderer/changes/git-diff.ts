interface ChangedFile {
  /** For one with no lines to show, such as a rename or a binary file. */
  name: string
  text: string
}

/** The files of a diff from git, without the lines that only git needs. */
export function changedFiles(diff: string): ChangedFile[] {
  return diff
    .split(/(?<=^|\n)diff --git /)
    .filter(Boolean)
    .map((part) => {
      const [paths = '', ...lines] = part.split('\n')
      const start = lines.findIndex((line) => line.startsWith('--- '))
      const head = start === -1 ? lines : lines.slice(0, start)
      const notes = head.filter((line) => line && !/^(index|similarity index) /.test(line))
      const renamed = notes.find((line) => line.startsWith('rename to '))?.slice(10)
      const name = renamed ?? paths.slice(0, Math.floor(paths.length / 2))
      if (start === -1) return { name, text: notes.join('\n') }
      // git ends a name that has a space with a tab.
      const names = lines.slice(start, start + 2).map((line) => line.replace(/\t$/, ''))
      const modes = notes.filter((line) => /^(old|new) mode /.test(line))
      return { name, text: [...names, ...modes, ...lines.slice(start + 2)].join('\n') }
    })
}
