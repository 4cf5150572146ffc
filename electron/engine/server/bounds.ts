// What one client of the engine's socket may cost. Each is far above what the window, the CLI and a
// peer's scripts need.

/** The largest paste, with every character escaped, fits. */
export const MAX_CLIENT_FRAME_BYTES = 32 * 1024 * 1024
/** A fragment may be empty, so the size of a frame does not limit their number. */
export const MAX_FRAGMENTS = 16_384
/** The longest list that a command takes has a thousand. Each wrong one costs an error to find. */
export const MAX_CALL_VALUES = 50_000
export const MAX_HEADER_BYTES = 16 * 1024
/** The largest message, with every character escaped, fits. */
export const MAX_REQUEST_BYTES = 4 * 1024 * 1024
/** From connecting until the whole request is there. A client sends it at once. */
export const REQUEST_MS = 10_000
/** Twice what the kernel queues, so that a burst of hooks is read before any is turned out. */
export const MAX_UNHEARD_CONNECTIONS = 1024
export const MAX_CONNECTIONS_PER_CALLER = 512
/** A call for each peer of a large fleet, several times over. */
export const MAX_OPEN_CALLS = 2048
/** A client's frames wait while it has this much left to read, or the engine has left to do. */
export const HOLD_BYTES = 8 * 1024 * 1024
/** Events and output come unasked, so holding its frames does not stop a backlog from growing. */
export const MAX_BACKLOG_BYTES = 64 * 1024 * 1024
/** How long a client that is refused in the middle of writing gets to read why. */
export const LINGER_MS = 1000

export function megabytes(bytes: number): string {
  return `${bytes / 2 ** 20} MB`
}
