/** What agents know Muster's tools by. Apart from the server, which is loaded only when it is used. */
export const SERVER_NAME = 'muster'
