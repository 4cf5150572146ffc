import { create } from 'zustand'
import { PAIR_PATH, PairReply } from '#shared/web'
import { useLayout } from '../state/layout'

// Not a cookie, which a browser would also send to every other port of the host.
const STORAGE_KEY = 'token'

interface Credential {
  token: string | null
  /** It had one, and the router no longer takes it. */
  revoked: boolean
}

export const useCredential = create<Credential>(() => ({
  token: localStorage.getItem(STORAGE_KEY),
  revoked: false,
}))

export async function pairWith(code: string, name: string): Promise<void> {
  const response = await fetch(PAIR_PATH, {
    method: 'POST',
    body: JSON.stringify({ code, name }),
  }).catch(() => {
    throw new Error('Muster cannot be reached. Check the tunnel or the network.')
  })
  if (!response.ok) throw new Error(await response.text())
  const { token } = PairReply.parse(await response.json())
  // The notices from before are no news to it, the one of its own pairing least of all.
  useLayout.setState({ noticedAt: Date.now() })
  localStorage.setItem(STORAGE_KEY, token)
  useCredential.setState({ token, revoked: false })
}

export function dropCredential(token: string): void {
  // Another tab may have paired anew.
  if (localStorage.getItem(STORAGE_KEY) === token) localStorage.removeItem(STORAGE_KEY)
  useCredential.setState({ token: localStorage.getItem(STORAGE_KEY), revoked: true })
}

export function untilPaired(): Promise<string> {
  return new Promise((resolve) => {
    const look = ({ token }: Credential): void => {
      if (token === null) return
      stop()
      resolve(token)
    }
    const stop = useCredential.subscribe(look)
    look(useCredential.getState())
  })
}
