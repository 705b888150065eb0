// Stands in for the release's contents, which stored nothing.
export function showProgress() {}
