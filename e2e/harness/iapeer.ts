import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { put } from '../world/repository'
import type { Sandbox } from './sandbox'

interface Member {
  entry?: object
  profile?: object
  launchEnv?: string | Buffer
}

/** The files of an iapeer fleet, in the sandbox's home. */
export class IapeerFleet {
  readonly #sandbox: Sandbox
  readonly #entries: object[] = []
  readonly #folders: string[]
  readonly #launchEnvs = new Map<string, string>()

  constructor(sandbox: Sandbox) {
    this.#sandbox = sandbox
    this.#folders = [join(sandbox.home, '.iapeer')]
  }

  /** Gives the peer's folder. */
  add(personality: string, runtime: string, { entry, profile, launchEnv }: Member = {}): string {
    const cwd = this.#sandbox.repo(personality, { trusted: true })
    const local = join(cwd, '.iapeer')
    const shared = { personality, default_runtime: runtime, runtimes: [runtime] }
    this.#folders.push(local)
    this.#entries.push({ ...shared, intelligence: 'artificial', cwd, ...entry })
    this.#launchEnvs.set(personality, join(local, 'runtimes', runtime, 'launch.env'))
    put(join(local, 'peer-profile.json'), JSON.stringify({ ...shared, ...profile }))
    put(
      join(this.#sandbox.home, '.iapeer', 'peers-profiles.json'),
      JSON.stringify({ version: 2, peers: this.#entries }),
    )
    if (launchEnv) this.setLaunchEnv(personality, launchEnv)
    return cwd
  }

  setLaunchEnv(name: string, content: string | Buffer): void {
    put(this.#launchEnvs.get(name) ?? '', content)
  }

  /** Every file and folder, with its bytes and the time of its last change. */
  snapshot(): unknown[] {
    return this.#folders
      .flatMap((dir) => readdirSync(dir, { recursive: true }).map((name) => `${dir}/${name}`))
      .map((path) => {
        const stats = statSync(path)
        return [path, stats.mtimeMs, stats.isFile() && readFileSync(path, 'hex')]
      })
  }
}
