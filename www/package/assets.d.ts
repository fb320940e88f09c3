/** Where each asset lies. The build writes this module, with URLs that bundlers recognize. */
export declare const ASSETS: Record<string, { file: string; url: () => URL }>;
