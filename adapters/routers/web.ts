import { Refusal } from '#shared/refusal'
import { isLoopback } from '#shared/router'
import { type Options, routerAdapter } from './adapter'

const DEFAULT_LISTEN = '127.0.0.1:7420'
const EVERYWHERE = ['0.0.0.0', '[::]']

export interface WebSetup {
  /** As in a URL, so an IPv6 address has its brackets. */
  host: string
  /** At 0, any that is free. */
  port: number
  /** The origin that a device opens, if that is not where it listens. */
  origin: string | null
  tls: { cert: string; key: string } | null
}

/** Refuses whatever would carry a device's credential over a network in the clear, unless told to. */
export function readWebOptions(options: Options): WebSetup {
  const { listen = DEFAULT_LISTEN, url, cert, key, insecure } = options
  const refuse = (words: string): never => {
    throw new Refusal('invalid', words)
  }
  const [, name = '127.0.0.1', digits] = /^(?:(\[[\da-f:.]+\]|[\w.-]+):)?(\d+)$/i.exec(listen) ?? []
  const host = URL.parse(`http://${name}:${digits}`)?.hostname
  if (!host) return refuse(`"${listen}" is not an address. Write listen as ${DEFAULT_LISTEN}.`)
  const outside = url === undefined ? null : URL.parse(url)
  if (url !== undefined && !/^https?:\/\/[^/@?#]+\/$/.test(outside?.href ?? ''))
    refuse(`"${url}" is not the address of a site. Write url as https://NAME or https://NAME:PORT.`)
  if (insecure !== undefined && insecure !== 'yes')
    refuse('The option insecure is yes, or left out.')
  if (Boolean(cert) !== Boolean(key)) refuse('TLS needs both options, cert and key.')
  if ([cert, key].some((path) => path && !/^~?\//.test(path)))
    refuse('Give cert and key as absolute paths.')

  const exposed = !isLoopback(host) && !cert
  const plain = outside?.protocol === 'http:' && !isLoopback(outside.hostname)
  if ((exposed || plain) && !insecure) {
    refuse(
      `${exposed ? host : url} is not loopback, so it needs TLS: ${exposed ? 'give cert and key' : 'use https'}. On a network that encrypts by itself, you may set insecure=yes.`,
    )
  }
  if (EVERYWHERE.includes(host) && !outside)
    refuse(`To listen on ${host}, also give url: the address that your phone opens.`)
  const tls = cert && key ? { cert, key } : null
  return { host, port: Number(digits), origin: outside?.origin ?? null, tls }
}

export const web = routerAdapter({
  id: 'web',
  label: 'Web console',
  purpose: 'The fleet, its panes, approvals and mail in the browser of your phone.',
  description: "The owner's web console. It takes no mail: write to owner.",
  natures: ['natural'],
  powers: ['view', 'approve', 'type'],
  pairs: 'a phone',
  schedules: false,
  showsOwnersMail: true,
  secret: null,
  options: [
    {
      name: 'listen',
      label: 'Listen on',
      hint: 'Reach loopback through an SSH tunnel or Tailscale.',
      placeholder: DEFAULT_LISTEN,
    },
    {
      name: 'url',
      label: 'Address for the phone',
      hint: 'Only if it differs, as behind tailscale serve.',
      placeholder: 'https://laptop.example.ts.net',
    },
    { name: 'cert', label: 'TLS certificate', hint: '', placeholder: 'A PEM file' },
    { name: 'key', label: 'TLS key', hint: '', placeholder: 'A PEM file' },
    {
      name: 'insecure',
      label: 'Allow plain HTTP beyond loopback',
      hint: 'Whoever can read that network can then act as your phone.',
      placeholder: '',
      isSwitch: true,
    },
  ],
  checkOptions: readWebOptions,
})
