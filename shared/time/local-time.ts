/** Swedish writes local time as ISO 8601 does. */
export const localTime = (at: number): string => new Date(at).toLocaleString('sv')
