/** Null in place of any error. */
export function attempt<T>(job: () => T): T | null {
  try {
    return job()
  } catch {
    return null
  }
}
