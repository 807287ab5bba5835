export interface Tab {
  /** Shows the current work. It is called on coming to the tab, and after each change while there. */
  show(): Promise<unknown>;
  /** Ends whatever goes on by itself. It is called on leaving, and as soon as the work changes. */
  pause?(): void;
  /** Forgets what belonged to earlier work. */
  reset?(): void;
}
