// Names and fingerprints for what has no words. Neither depends on generated ids, on the origin, or on the pointer.

const GEOMETRY = ["d", "points", "x", "y", "x1", "y1", "x2", "y2", "cx", "cy", "r", "rx", "ry", "width", "height", "transform"];

function fingerprint(text) {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return (hash >>> 0).toString(36);
}

const symbolOf = (use) => (use.getAttribute("href") ?? use.getAttribute("xlink:href") ?? "").split("#").pop();

function drawingOf(svg) {
  const parts = [];
  for (const shape of svg.querySelectorAll("path, polygon, polyline, circle, ellipse, rect, line, use")) {
    if (parts.length > 200) break;
    const symbol = shape.localName === "use" && svg.getRootNode().getElementById(symbolOf(shape));
    const drawn = symbol && !symbol.querySelector("use") && (drawingOf(symbol) || geometryOf(symbol));
    parts.push(drawn || (shape.localName === "use" ? symbolOf(shape) : geometryOf(shape)));
  }
  return parts.join(";");
}
const geometryOf = (shape) => shape.localName + GEOMETRY.map((name) => tidy(shape.getAttribute(name))).join();

/** The icon name and fingerprint of an image. A build's content hash is no part of a file's name. */
function imageAt(address, detail = "") {
  if (address.startsWith("data:")) return ["", fingerprint(address + detail)];
  const url = URL.parse(address, document.baseURI);
  if (!url || url.protocol === "blob:") return ["", ""];
  const path = url.pathname.replace(/[.-](?=[a-f]*\d)[0-9a-f]{8,}(?=\.\w+$)/, "");
  const query = /\.(png|svg|gif|jpe?g|webp|avif|ico)$/i.test(path) ? "" : url.search;
  return [path.split("/").pop().replace(/\.\w+$/, ""), fingerprint(path + query + url.hash + detail)];
}

function cssImage(style, all) {
  for (const property of all ? ["content", "backgroundImage", "maskImage"] : ["backgroundImage"]) {
    const address = /url\("(.*?)"\)/.exec(style[property])?.[1];
    // One sprite sheet holds many icons.
    if (address) return imageAt(address, property === "backgroundImage" ? style.backgroundPosition : "");
  }
  return null;
}

function pseudoPicture(element) {
  for (const pseudo of ["::before", "::after"]) {
    const style = getComputedStyle(element, pseudo);
    const { content } = style;
    if (content === "none" || content === "normal") continue;
    const glyph = tidy(/^"(.*?)"/.exec(content)?.[1]);
    const picture = glyph ? [glyph, fingerprint(glyph)] : cssImage(style, true);
    if (picture) return picture;
  }
  return null;
}

const unhovered = new WeakMap();

/** [icon, picture] or null. Styles are costly to read, so the rarer places are tried only where `likely`. */
function pictureOf(element, tag, style, likely, hovered) {
  if (tag === "use") return [symbolOf(element), ""];
  if (tag === "svg") {
    const use = element.querySelector("use");
    const drawing = drawingOf(element);
    return [use ? symbolOf(use) : "", drawing && fingerprint(drawing)];
  }
  if (hovered && unhovered.has(element)) return unhovered.get(element);
  const source = (tag === "img" || (tag === "input" && element.type === "image")) && element.src;
  const picture = source ? imageAt(source) : (cssImage(style, likely) ?? (likely ? pseudoPicture(element) : null));
  if (picture && !hovered) unhovered.set(element, picture);
  return picture;
}

const POLYGONS = ["", "", "", "triangle", "quadrilateral", "pentagon", "hexagon", "heptagon", "octagon"];

function polygonKind(polygon) {
  const corners = new Set(Array.from(polygon.points, ({ x, y }) => `${x} ${y}`));
  return POLYGONS[corners.size] ?? "polygon";
}
