import type { ISearchOptions } from '@xterm/addon-search'
import type { ITerminalOptions, ITheme } from '@xterm/xterm'
import type { Theme } from '../theme/theme'

const COLOURS: Record<Theme, ITheme> = {
  dark: {
    foreground: '#d5dae2',
    cursor: '#d5dae2',
    selectionBackground: '#4c7be866',
    black: '#262b34',
    red: '#ef6f78',
    green: '#5ac792',
    yellow: '#e6b45e',
    blue: '#669df6',
    magenta: '#c392ec',
    cyan: '#56c1d0',
    white: '#c3c9d3',
    brightBlack: '#6c7584',
    brightRed: '#ff9098',
    brightGreen: '#7fe0b0',
    brightYellow: '#f6cd84',
    brightBlue: '#8fb9ff',
    brightMagenta: '#d9b1fa',
    brightCyan: '#80dbe7',
    brightWhite: '#f4f6f9',
  },
  light: {
    foreground: '#20252d',
    cursor: '#20252d',
    selectionBackground: '#3b6fe040',
    black: '#20252d',
    red: '#c22f3d',
    green: '#17794b',
    yellow: '#8d6200',
    blue: '#245bd0',
    magenta: '#8640c2',
    cyan: '#0d7584',
    white: '#b4bac4',
    brightBlack: '#626b79',
    brightRed: '#d9434f',
    brightGreen: '#1d8f59',
    brightYellow: '#a67400',
    brightBlue: '#3b6fe0',
    brightMagenta: '#9a55d6',
    brightCyan: '#12899a',
    brightWhite: '#e6e9ee',
  },
}

export function colourOptions(theme: Theme, background: string): ITerminalOptions {
  return {
    theme: { ...COLOURS[theme], background, cursorAccent: background },
    // Programs mostly choose their colours for a dark background.
    minimumContrastRatio: theme === 'light' ? 4.5 : 1,
  }
}

export function matchColours(theme: Theme): ISearchOptions['decorations'] {
  const [match, active] = theme === 'dark' ? ['#2b3d63', '#3b63bd'] : ['#d5e1fb', '#9dbaf7']
  return {
    matchBackground: match,
    matchOverviewRuler: match,
    activeMatchBackground: active,
    activeMatchBorder: COLOURS[theme].foreground,
    activeMatchColorOverviewRuler: active,
  }
}
