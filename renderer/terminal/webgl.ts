import type { IDisposable, Terminal } from '@xterm/xterm'

let unavailable = false

/** Draws with WebGL until disposed. Wherever that fails, xterm.js goes on with the DOM. */
export function drawWithWebgl(terminal: Terminal): IDisposable {
  let wanted = !unavailable
  let addon: IDisposable | undefined
  if (wanted) {
    import('@xterm/addon-webgl')
      .then(({ WebglAddon }) => {
        if (!wanted) return
        const webgl = new WebglAddon()
        webgl.onContextLoss(() => webgl.dispose())
        addon = webgl
        terminal.loadAddon(webgl)
      })
      .catch(() => {
        unavailable = true
        addon?.dispose()
      })
  }
  return {
    dispose() {
      wanted = false
      addon?.dispose()
    },
  }
}
