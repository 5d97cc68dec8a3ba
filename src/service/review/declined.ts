/** A lead's act that cannot be carried out. The message says why. */
export class Declined extends Error {}
