export const activityCommands = {} as const

export const activityEvents = {} as const
