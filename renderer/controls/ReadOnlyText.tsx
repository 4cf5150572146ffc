import { onDemand } from './on-demand'

/** Dialogs show it too, and they are loaded with the window, which CodeMirror would slow. */
export const ReadOnlyText = onDemand<{ label: string; text: string }>(
  async () => (await import('./ReadOnlyView')).ReadOnlyView,
  () => <div className="text-view" />,
)
