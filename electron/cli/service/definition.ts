import { createHash } from 'node:crypto'

export interface Service {
  /** `muster` or `muster-relay`. */
  name: string
  description: string
  argv: string[]
  /** Paths only. A definition is readable by other programs, so it holds no secret. */
  env: Record<string, string>
  /** Where its output goes, if the system keeps none. */
  log: string
}

const MARK =
  /Written by muster service install, as ([0-9a-f]{16})\. If you edit it, Muster leaves it alone\./
const markOf = (digest: string): string =>
  `Written by muster service install, as ${digest}. If you edit it, Muster leaves it alone.`
const digestOf = (text: string): string =>
  createHash('sha256')
    .update(
      text
        .replace(/^\ufeff/, '')
        .replace(/\r\n/g, '\n')
        .replace(MARK, '')
        .trim(),
    )
    .digest('hex')
    .slice(0, 16)

function marked(write: (mark: string) => string): string {
  return write(markOf(digestOf(write(''))))
}

/** Whether Muster wrote it, and nobody has changed it since. */
export function isOurs(text: string): boolean {
  return MARK.exec(text)?.[1] === digestOf(text)
}

function quoted(text: string): string {
  return `"${text.replace(/[\\"]/g, '\\$&').replaceAll('%', '%%').replaceAll('\n', '\\n')}"`
}

export function systemdUnit({ description, argv, env }: Service): string {
  const [program = '', ...args] = argv
  return marked(
    (mark) => `# ${mark}
[Unit]
Description=${description}

[Service]
ExecStart=${[quoted(program), ...args.map((word) => quoted(word.replaceAll('$', '$$$$')))].join(' ')}
${Object.entries(env)
  .map(([name, value]) => `Environment=${quoted(`${name}=${value}`)}`)
  .join('\n')}
Restart=on-failure
RestartSec=2
# The peers' tmux servers are in this unit's group, and must outlast it.
KillMode=process

[Install]
WantedBy=default.target
`,
  )
}

export const labelOf = (name: string): string => `app.${name}`

export function launchAgent({ name, argv, env, log }: Service): string {
  const text = (value: string): string =>
    `<string>${value.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')}</string>`
  return marked(
    (mark) => `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<!-- ${mark} -->
<plist version="1.0">
<dict>
  <key>Label</key>${text(labelOf(name))}
  <key>ProgramArguments</key>
  <array>${argv.map(text).join('')}</array>
  <key>EnvironmentVariables</key>
  <dict>${Object.entries(env)
    .map(([key, value]) => `<key>${key}</key>${text(value)}`)
    .join('')}</dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key>
  <dict><key>SuccessfulExit</key><false/></dict>
  <key>AbandonProcessGroup</key><true/>
  <key>StandardOutPath</key>${text(log)}
  <key>StandardErrorPath</key>${text(log)}
</dict>
</plist>
`,
  )
}
