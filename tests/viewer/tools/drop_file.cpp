// drop_file WINDOW PATH drops a file on a window as a file manager does, by the XDND protocol.
#include <X11/Xlib.h>

#include <algorithm>
#include <array>
#include <string>

int main(int argc, char** argv) {
  Display* display = XOpenDisplay(nullptr);
  if (argc != 3 || display == nullptr) return 1;
  const Window target = std::stoul(argv[1]);
  const std::string uris = std::string("file://") + argv[2] + "\r\n";
  const Window source =
      XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
  const auto atom = [&](const char* name) { return XInternAtom(display, name, False); };
  const auto send = [&](const char* type, std::array<unsigned long, 5> words) {
    XEvent event{
        .xclient = {
            .type = ClientMessage, .window = target, .message_type = atom(type), .format = 32}};
    std::ranges::copy(words, event.xclient.data.l);
    XSendEvent(display, target, False, NoEventMask, &event);
  };

  XSetSelectionOwner(display, atom("XdndSelection"), source, CurrentTime);
  constexpr unsigned long version = 5;
  send("XdndEnter", {source, version << 24U, atom("text/uri-list")});
  send("XdndPosition", {source, 0, 0, CurrentTime, atom("XdndActionCopy")});
  send("XdndDrop", {source, 0, CurrentTime});

  for (XEvent event; XNextEvent(display, &event) == 0;) {
    if (event.type == ClientMessage && event.xclient.message_type == atom("XdndFinished"))
      return XCloseDisplay(display);
    if (event.type != SelectionRequest) continue;
    const XSelectionRequestEvent& request = event.xselectionrequest;
    XChangeProperty(display, request.requestor, request.property, request.target, 8,
                    PropModeReplace, reinterpret_cast<const unsigned char*>(uris.data()),
                    static_cast<int>(uris.size()));
    XEvent reply{.xselection = {.type = SelectionNotify,
                                .requestor = request.requestor,
                                .selection = request.selection,
                                .target = request.target,
                                .property = request.property,
                                .time = request.time}};
    XSendEvent(display, request.requestor, False, NoEventMask, &reply);
  }
  return 1;
}
