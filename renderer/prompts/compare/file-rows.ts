import { inOrder } from '#shared/prompt/compose'
import { Layer, layerOf, type PromptFile, switchOf } from '#shared/prompt/files'
import type { PromptSources } from '#shared/prompt/sources'

type Files = Pick<PromptSources, 'files' | 'off'>

export type Holding = { state: 'absent' } | { state: 'on' | 'off' | 'problem'; file: PromptFile }

export interface FileRow extends Pick<PromptFile, 'scope' | 'name'> {
  holdings: [Holding, Holding]
  /** `first` and `second`: only that peer is told it. */
  verdict: 'same' | 'differs' | 'first' | 'second' | 'neither'
}

/** A row for each scope and name that either peer has, in the order of a prompt. */
export function fileRows(first: Files, second: Files): FileRow[] {
  const all = new Map([...first.files, ...second.files].map((file) => [switchOf(file), file]))
  const ordered = inOrder([...all.values()])
  return Layer.options
    .flatMap((layer) => ordered.filter(({ name }) => layerOf(name) === layer))
    .map(({ scope, name }) => {
      const key = switchOf({ scope, name })
      const holdings: FileRow['holdings'] = [holdingOf(first, key), holdingOf(second, key)]
      return { scope, name, holdings, verdict: verdictOf(...holdings) }
    })
}

function holdingOf({ files, off }: Files, key: string): Holding {
  const file = files.find((file) => switchOf(file) === key)
  if (!file) return { state: 'absent' }
  if (off.includes(key)) return { state: 'off', file }
  return { state: file.problem ? 'problem' : 'on', file }
}

function verdictOf(first: Holding, second: Holding): FileRow['verdict'] {
  if (first.state !== 'on') return second.state === 'on' ? 'second' : 'neither'
  if (second.state !== 'on') return 'first'
  return first.file.text === second.file.text ? 'same' : 'differs'
}
