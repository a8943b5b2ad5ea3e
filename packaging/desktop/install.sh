#!/bin/sh
# Puts this bundle in your applications menu, and lets it open .boxtrail files.
# Run it again after moving the bundle. With --remove it takes the entries out.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/boxtrail.desktop
icon=$data/icons/hicolor/scalable/apps/boxtrail.svg
type=$data/mime/packages/boxtrail.xml

case ${1-} in
"")
    install -D -m 644 "$here/boxtrail.desktop" "$entry"
    install -D -m 644 "$here/boxtrail.svg" "$icon"
    install -D -m 644 "$here/boxtrail.xml" "$type"
    # A desktop entry unescapes twice: once as a string, once as a quoted argument.
    program=$(printf %s "${here%/*}/boxtrail" | sed 's/[\\"$`]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    # Through env, since GLib looks the program up before it turns %% back into %.
    printf 'Exec=env "%s" %%f\n' "$program" >>"$entry"
    echo "boxtrail is in the applications menu."
    ;;
--remove)
    rm -f "$entry" "$icon" "$type"
    echo "boxtrail is out of the applications menu."
    ;;
*)
    echo "Usage: $0 [--remove]" >&2
    exit 2
    ;;
esac

if command -v update-mime-database >/dev/null; then
    update-mime-database "$data/mime"
fi
if command -v update-desktop-database >/dev/null; then
    update-desktop-database "$data/applications"
fi
