// The types that every component uses. They are global, so no module imports them.

/** An element as it should be. `kit/patch.js` makes the document agree with it. */
interface Tag {
  name: string;
  props: Props;
  children: (Tag | string)[];
}

/** What a component returns. Null, undefined, booleans and "" draw nothing. */
type Child = Tag | string | number | boolean | null | undefined | Child[];

/** Attributes, and these. One that is null, undefined or false is left out, except in `aria-`. */
interface Props {
  /** Names it among its siblings, so that it keeps its element when they move. */
  key?: string | number;
  class?: string | false | null;
  style?: Record<string, string | number | null | undefined | false>;
  /** Called once its element is in the document, and after each update that reaches it. */
  drawn?: (element: HTMLElement) => void;
  onclick?: (event: MouseEvent) => void;
  onchange?: (event: Event) => void;
  oninput?: (event: Event) => void;
  onkeydown?: (event: KeyboardEvent) => void;
  onpointerdown?: (event: PointerEvent) => void;
  onpointermove?: (event: PointerEvent) => void;
  onpointerleave?: (event: PointerEvent) => void;
  [attribute: string]: unknown;
}

/** A place with a URL: `#/PATH/ARGUMENT/...`. */
interface View {
  path: string;
  /** For the menu and the tab. */
  title: (args: string[]) => string;
  /** Whether this event has such a place. */
  fits: () => boolean;
  draw: (args: string[]) => Child;
  /** It can be drawn from a preview, before the log's games have been read. */
  hasPreview?: true;
  /** The path of the menu's entry that it belongs to. Without it, it has an entry of its own. */
  under?: string;
  /** Keys pressed anywhere on the page but in a field, a chart or a scrolling box. */
  onkey?: (event: KeyboardEvent, args: string[]) => void;
}
