export const MASK = '••••••'

const SECRET = 'KEY|TOKEN|SECRET|PASS|CREDENTIAL|AUTH|COOKIE|WEBHOOK'
const SECRET_NAME = new RegExp(SECRET, 'i')
/** It ends where a shell would begin another command. */
const SECRET_PAIR = new RegExp(
  `((?:${SECRET})[\\w-]{0,40}["']?(?:[=:]| (?!-)) ?(?:(?:Bearer|Basic|Token) )?)[^\\s;|&$\`]+`,
  'gi',
)

/** Variables that choose which code runs, or where requests go. Whoever accepts must see them. */
const STEERS_CODE =
  /^(LD_.*|DYLD_.*|ENV|BASH_ENV|ZDOTDIR|SHELL|EDITOR|VISUAL|PAGER|PYTHONSTARTUP|PERL5LIB|RUBYLIB|GIT_SSH|GIT_ASKPASS|SSH_ASKPASS|NODE_TLS_.*)$|(PATH|HOME|DIR|FILE|CERTS?|BUNDLE|OPTIONS|OPTS?|COMMAND|SHELL_PREFIX|MODEL)$/
const STEERS_REQUESTS = /(^|_)(BASE_URL|API_URL|API_BASE|ENDPOINT|PROXY|REGISTRY|HOST)$/i

/** A variable's value as it may be shown unasked. Any that is not known to be harmless is masked. */
export function maskedVariable(name: string, value: string): string {
  if (/^(|0|1|true|false)$/.test(value)) return value
  if (STEERS_REQUESTS.test(name) && !SECRET_NAME.test(name)) return maskedAddresses(value)
  return STEERS_CODE.test(name) ? maskedWords(value) : MASK
}

/** Free text, such as arguments, without what follows a word like `token`. */
export function maskedWords(text: string): string {
  return text
    .replace(/(?<![a-z])[a-z]+:\/\/\S+/gi, maskedAddresses)
    .replace(SECRET_PAIR, (whole, lead: string) =>
      // A path is no secret, and masking it would hide which program runs.
      /^[/.~]/.test(whole.slice(lead.length)) ? whole : lead + MASK,
    )
}

/** The host stays in view: a login ends at the first character that ends it for a URL parser. */
function maskedAddresses(text: string): string {
  return text
    .replace(/^([a-z][\w+]*:\/\/)?[^/\\?#\s]*@/i, `$1${MASK}@`)
    .replace(/\?\S+/, `?${MASK}`)
}

/** All that follows the key, since quoting differs from program to program. A path is no secret. */
const SECRET_SETTING = new RegExp(
  `((?:(?:${SECRET})[\\w-]{0,40}|(?:\\benv|headers)(?:\\.[\\w"-]{1,80})?)["']? {0,8}[=:])(?! {0,8}["']?[/~]).+`,
  'is',
)

/** The same for a command line, in which a secret may also be the word after its flag. */
export function maskedArguments(args: readonly string[]): string[] {
  return args.map((argument, index) => {
    const flag = /^-[\w-]+$/.exec(args[index - 1] ?? '')?.[0] ?? ''
    if (SECRET_NAME.test(flag) && !/^[-/.~]/.test(argument)) return MASK
    return maskedJson(argument) ?? maskedWords(argument.replace(SECRET_SETTING, `$1${MASK}`))
  })
}

/** Fields whose every member may be a secret, whatever it is called. */
const SECRET_HOLDER = /^(env|environment|headers)$/i

/** Null unless the text is a JSON object. It comes back as it is if it holds no secret. */
export function maskedJson(text: string): string | null {
  const mask = (value: unknown, secret: boolean): unknown => {
    if (typeof value === 'string') return secret ? MASK : maskedWords(value)
    if (Array.isArray(value)) {
      const words = !secret && value.every((member) => typeof member === 'string')
      return words ? maskedArguments(value) : value.map((member) => mask(member, secret))
    }
    if (typeof value !== 'object' || value === null) return value
    const fields = Object.entries(value).map(([name, member]) => [
      name,
      mask(member, secret || SECRET_NAME.test(name) || SECRET_HOLDER.test(name)),
    ])
    return Object.fromEntries(fields)
  }
  try {
    if (!/^\s*\{/.test(text)) return null
    const value: unknown = JSON.parse(text)
    const masked = JSON.stringify(mask(value, false))
    return masked === JSON.stringify(value) ? text : masked
  } catch {
    return null
  }
}

/** The usual forms of API keys and bot tokens, and any word as long as one of our own credentials. */
const LOOKS_SECRET =
  /\b(?:sk-|gh[a-z]_|github_pat_|xox[a-z]-|AKIA|AIza|eyJ)[\w.-]{12,}|\d{6,12}:[\w-]{30,}|[\w-]{40,}|\b[0-9a-f]{32,}\b/g
/** A shorter value would be found in harmless words too. */
const SHORTEST_SECRET = 6

/** Free text that is to leave this machine, also without the values of variables that are named like secrets. */
export function withoutSecrets(text: string, variables: [string, string | undefined][]): string {
  const known = variables.flatMap(([name, value = '']) =>
    SECRET_NAME.test(name) && value.length >= SHORTEST_SECRET ? value : [],
  )
  const longestFirst = known.sort((a, b) => b.length - a.length)
  const rest = longestFirst.reduce((left, secret) => left.replaceAll(secret, MASK), text)
  return maskedWords(rest.replace(LOOKS_SECRET, MASK))
}
