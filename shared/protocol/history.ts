export const historyCommands = {} as const

export const historyEvents = {} as const
