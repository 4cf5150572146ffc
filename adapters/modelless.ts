import type { Runtime } from '#shared/runtime'

/** A program that cannot run at all has ended by then, and its start can say so. */
export const SURVIVAL_MS = 150

export const NO_MODEL = {
  trusts: [],
  models: [],
  efforts: [],
  effortless: [],
  hookEvents: [],
  yoloRefusal: null,
} satisfies Partial<Runtime>
