import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { signal } from '../world/processes'

/**
 * An agent that a test can stop and continue, for an engine that is served with `env`. tmux would
 * continue it at once if it were a pane's own process, so it runs under a shell.
 */
export function freezable(sandbox, runtime) {
  const variable = `MUSTER_${runtime.toUpperCase()}_BIN`
  const wrapper = join(sandbox.root, 'wrapper')
  const pids = join(sandbox.root, 'agent.pids')
  const inner = `echo $$ >>${pids}; exec ${sandbox.env[variable]} "$@"`
  writeFileSync(wrapper, `#!/bin/sh\nsh -c '${inner}' sh "$@"\nexit\n`, { mode: 0o755 })
  return {
    env: { [variable]: wrapper },
    signal(name) {
      const started = readFileSync(pids, 'utf8').split('\n').map(Number)
      for (const pid of sandbox.pids()) if (started.includes(pid)) signal(pid, name)
    },
  }
}
