export const ACTIVITY_TABLES = ``
