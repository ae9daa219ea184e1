// The base map: outlines and names. These scripts are not modules, so that an exported map can hold them as they are.

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

async function drawOutlines(map, address) {
  const unpacked = (await fetch(address)).body.pipeThrough(new DecompressionStream("gzip"));
  map.createPane("ground").style.zIndex = 150; // below street tiles, so it shows wherever they fail to load
  L.geoJSON(await new Response(unpacked).json(), {
    renderer: L.svg({ pane: "ground", padding: 0.6 }),
    style: ({ properties }) => ({ className: properties.layer }),
    interactive: false,
    smoothFactor: 0.6,
  }).addTo(map);
}

// Returns a function that writes the names that fit in the view, keeping clear of the given circles.
// A page gives the address of the names, and an exported file the names themselves.
async function nameWriter(map, source) {
  const { countries, towns } = typeof source === "string" ? await (await fetch(source)).json() : source;
  map.createPane("names").style.zIndex = 350;
  const layer = L.layerGroup().addTo(map);
  const LETTER = 6.4;

  return (circles) => {
    layer.clearLayers();
    const view = map.getBounds();
    const zoom = map.getZoom();
    const taken = [];
    const isCovered = (box) => circles.some(({ at, radius }) => box.intersects(square(at, radius)));
    const write = (lat, lon, name, className, box) => {
      const room = L.bounds(box.min.subtract([14, 14]), box.max.add([14, 14]));
      if (taken.some((other) => other.intersects(room)) || isCovered(box)) return false;
      taken.push(box);
      const icon = L.divIcon({ html: element("span", className, name), className: "name", iconSize: [0, 0] });
      return L.marker([lat, lon], { icon, pane: "names", interactive: false, keyboard: false }).addTo(layer);
    };

    for (const [name, lat, lon, radiusKm] of countries) {
      const half = name.length * LETTER * 0.68;
      const radius = (radiusKm * 2 ** zoom) / 156 / Math.cos((lat * Math.PI) / 180);
      if (!view.contains([lat, lon]) || radius < half * 0.7 || radius > 500) continue;
      const at = map.project([lat, lon]);
      write(lat, lon, name, "country", L.bounds(at.subtract([half, 7]), at.add([half, 7])));
    }

    const most = taken.length + (map.getSize().x * map.getSize().y) / 16000;
    const smallest = 2e7 / 2.4 ** zoom;
    for (const [name, lat, lon, population] of towns) {
      if (zoom < 3.5 || population < smallest || taken.length > most) break;
      if (!view.contains([lat, lon])) continue;
      const at = map.project([lat, lon]);
      // A town that lies under a circle is named beside it.
      const cover = circles.find((circle) => circle.at.distanceTo(at) < circle.radius + 3);
      const start = cover ? L.point(cover.at.x + cover.radius + 2, at.y) : at;
      const { lat: y, lng: x } = map.unproject(start);
      const box = L.bounds(start.subtract([0, 6]), start.add([name.length * LETTER + 6, 6]));
      write(y, x, name, cover ? "town covered" : "town", box);
    }
  };
}

function square(centre, radius) {
  return L.bounds(centre.subtract([radius, radius]), centre.add([radius, radius]));
}
