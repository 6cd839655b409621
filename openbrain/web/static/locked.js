// A typed address or an old bookmark leads on to where this browser was last let in.
// Storage belongs to one port, so no other local server can read that path.
{
  const root = localStorage.getItem("root");
  if (root && !location.pathname.startsWith(root) && !location.search.includes("token=")) {
    location.replace(root + location.pathname.replace(/^\/b\/[^/]+/, "") + location.search + location.hash);
  }
}
