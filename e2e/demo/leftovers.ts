import { lstatSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { isAlive } from '../world/processes'
import { SCRATCH_PARENT, Scratch } from '../world/scratch'

const FOLDER_NAME = /^muster-demo-(\d+)-[A-Za-z0-9]{6}$/

/** The folder is named after its supervisor, so it is never without a known owner. */
export function createDemoScratch(): Scratch {
  return Scratch.create(`muster-demo-${process.pid}-`)
}

/** This user's demos whose supervisor was killed before it could clean up. */
export function abandonedDemos(): Scratch[] {
  return readdirSync(SCRATCH_PARENT).flatMap((name) => {
    const supervisor = FOLDER_NAME.exec(name)?.[1]
    if (!supervisor || isAlive(Number(supervisor))) return []
    const root = join(SCRATCH_PARENT, name)
    const stats = lstatSync(root, { throwIfNoEntry: false })
    return stats?.isDirectory() && stats.uid === process.getuid?.() ? [new Scratch(root)] : []
  })
}
