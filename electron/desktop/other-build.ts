import { buildId } from '../engine/build'

/** What a second start tells the window that is open. */
export function buildNote(): { build: string } {
  return { build: buildId() }
}

export function isOtherBuild(note: unknown): boolean {
  return typeof note === 'object' && note !== null && 'build' in note && note.build !== buildId()
}
