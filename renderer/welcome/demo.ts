import { desktop } from '../bridge'
import { dismissToast, toast, toastError } from '../state/toasts'

/** Resolves when the demo's own window is ready. */
export async function startDemo(onProgress: (line: string) => void): Promise<void> {
  onProgress('Preparing the demo…')
  const stopListening = desktop.on('demo.progress', ({ line }) => onProgress(line))
  await desktop.call('demo.start', {}).finally(stopListening)
}

export function startDemoWithToasts(): void {
  if (desktop.demo) return void toast('confirmation', 'This is the demo.')
  let shown = 0
  startDemo((line) => {
    shown = toast('notice', line, 'demo')
  })
    .catch(toastError)
    .finally(() => dismissToast(shown))
}
