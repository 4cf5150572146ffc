import { withTilde } from '../paths'
import { Refusal } from '../refusal'
import { withoutTrailing } from '../visible-text'
import { Layer, layerOf, type PromptFile, Scope, switchOf } from './files'
import { Identity, type KnownPeer, type PromptSources } from './sources'

/** A section of the prompt: `text.slice(start, end)`. Only line feeds lie between two. */
export interface Span {
  layer: Layer
  /** Null for a generated layer. */
  file: PromptFile | null
  start: number
  end: number
}

export interface Composition {
  text: string
  spans: Span[]
  /** Files that belong in it and are not. No peer is given such a prompt. */
  problems: string[]
}

const HOW_TO_BE_REVIEWED = `## Review
Before you call a change done, have it checked by another model: call the request_review tool of the muster \
server with the goal of the change, and end your turn. The findings come as mail. Fix what they rightly find.`

/** The one way in which a prompt is made, for a launch, a preview and `muster prompt` alike. */
export function composePrompt(sources: PromptSources): Composition {
  const { identity, known, userHome, off, withheld, reviewed } = sources
  if (withheld) return { text: '', spans: [], problems: [] }
  const files = inOrder(sources.files).filter((file) => !off.includes(switchOf(file)))
  const spans: Span[] = []
  let text = ''
  const add = (layer: Layer, file: PromptFile | null, section: string): void => {
    if (text) text += '\n\n'
    spans.push({ layer, file, start: text.length, end: text.length + section.length })
    text += section
  }
  for (const layer of Layer.options) {
    if (layer === 'identity' && identity) add(layer, null, identityBlock(identity))
    if (layer === 'peers' && known.length > 0)
      add(layer, null, registry(known) + (reviewed ? `\n\n${HOW_TO_BE_REVIEWED}` : ''))
    for (const file of files.filter(({ name }) => layerOf(name) === layer)) {
      const content = withoutTrailing(file.text, '\n')
      if (content) add(layer, file, `<!-- ${withTilde(file.path, userHome)} -->\n${content}`)
    }
  }
  const problems = files.flatMap(({ problem }) => problem?.message ?? [])
  return { text: text && `${text}\n`, spans, problems }
}

/** Refuses a prompt with a gap. */
export function requireWhole(composition: Composition): Composition {
  if (composition.problems.length === 0) return composition
  throw new Refusal('invalid', composition.problems.join(' '))
}

/** By name in code units, and files of one name from the widest scope to the narrowest. */
export function inOrder(files: PromptFile[]): PromptFile[] {
  const rank = ({ scope }: PromptFile): number => Scope.options.indexOf(scope)
  return [...files].sort((a, b) => byCodeUnit(a.name, b.name) || rank(a) - rank(b))
}

/** The prompt without what changes by itself, the date and the known peers. Drift is a change in this. */
export function essenceOf({ text, spans }: Composition): string {
  return spans
    .filter(({ layer }) => layer !== 'peers')
    .map(({ layer, start, end }) => {
      const section = text.slice(start, end)
      return layer === 'identity' ? section.replace(/^today: .*$/m, '') : section
    })
    .join('\n\n')
}

/** A rule of thumb, as no two models agree: four ASCII characters a token, and one for any other. */
export function estimateTokens(text: string): number {
  let quarters = 0
  for (let index = 0; index < text.length; index++) quarters += text.charCodeAt(index) < 128 ? 1 : 4
  return Math.ceil(quarters / 4)
}

function identityBlock(identity: Identity): string {
  // jq's `@json` also escapes DEL.
  const literal = (value: string): string => JSON.stringify(value).replaceAll('\x7f', '\\u007f')
  const lines = Identity.keyof().options.map((key) => `${key}: ${literal(identity[key])}`)
  return ['---', ...lines, '---'].join('\n')
}

function registry(known: KnownPeer[]): string {
  const entries = [...known]
    .sort((a, b) => byCodeUnit(a.name, b.name))
    .flatMap(({ name, description, runtime, intelligence }) => [
      description ? `- ${name} — ${description.replace(/\r\n|[\r\n]/g, ' ')}` : `- ${name}`,
      `  runtime: ${runtime}`,
      `  runtimes: ${runtime}`,
      `  intelligence: ${intelligence}`,
    ])
  return ['## Known peers', ...entries].join('\n')
}

function byCodeUnit(a: string, b: string): number {
  return a < b ? -1 : Number(a > b)
}
