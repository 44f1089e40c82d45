/** Where the bundle is, for `Pack.load`. */
declare const url: URL;
export default url;
