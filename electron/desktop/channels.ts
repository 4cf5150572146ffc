// Kept apart from the schemas, so that the preload script needs no library.

export const CHANNELS = { call: 'muster:call', signal: 'muster:signal', event: 'muster:event' }

/** The argument by which the main process tells the preload script that this is the demo. */
export const DEMO_ARGUMENT = '--muster-demo'
