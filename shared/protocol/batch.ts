/** Gathers what one synchronous run adds, and hands it on as one list when that run is over. */
export function batchOfTurn<T>(send: (items: T[]) => void): {
  add(item: T): void
  flush(): void
} {
  const items: T[] = []
  const flush = (): void => {
    if (items.length > 0) send(items.splice(0))
  }
  return {
    add(item) {
      if (items.push(item) === 1) void Promise.resolve().then(flush)
    },
    flush,
  }
}
