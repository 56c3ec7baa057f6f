#!/usr/bin/env bash
# Usage: page.sh SOURCE_DIR SITB
# Runs the commands of docs/publishing.md, with rclone's own server on loopback as the site.
set -euo pipefail
page=$1/docs/publishing.md
PATH=$(dirname "$2"):$PATH
work=$(mktemp -d)
mkdir "$work/site"
cd "$work"
export HOME=$work XDG_DATA_HOME='' SITB_PATH='' no_proxy=127.0.0.1 NO_PROXY=127.0.0.1

rclone serve webdav --addr 127.0.0.1:0 site >server.log 2>&1 &
server=$!
trap 'kill "$server"; rm -rf "$work"' EXIT
until site=$(grep -om1 'http://127\.0\.0\.1:[0-9]*' server.log); do
    kill -0 "$server"
    sleep 0.05
done
export RCLONE_CONFIG_SITE_TYPE=webdav RCLONE_CONFIG_SITE_URL=$site
# As the page says of a remote that keeps no times.
export RCLONE_IGNORE_TIMES=true

# The commands under a heading.
commands() {
    awk -v heading="## $1" '/^## / { ours = $0 == heading }
        /^```/ { inside = $0 == "```sh"; next }
        ours && inside' "$page" | sed "s|https://example.org|$site|" | grep .
}

run() {
    local script
    script=$(commands "$1")
    bash -euo pipefail -c "$script"
}

same_as_site() {
    for file in copy/fairy/*; do
        cmp "$file" "site/tables/fairy/${file##*/}"
    done
    [ "$(echo copy/fairy/*.wdl)" = "copy/fairy/KFvK.wdl copy/fairy/KPvK.wdl" ]
}

sitb generate --dir tables --rules fairy --men 3
touch tables/fairy/KRvK.dtm.part
run Publishing
[ ! -e site/tables/fairy/KRvK.dtm.part ]
(cd site/tables/fairy && sha256sum -c --quiet SHA256SUMS)

run "Fetching what an ending needs"
run Checking
same_as_site
sitb probe --dir copy --rules fairy "4k3/8/8/8/8/4P3/8/4K3 w"

# The site's files change, and one of the copy's is cut short.
sitb generate --dir tables --rules fairy --recode --both-sides KPvK
run Publishing
if cmp -s {copy,site/tables}/fairy/KPvK.dtm; then exit 1; fi
truncate -s -1 copy/fairy/KFvK.wdl
if run Checking; then exit 1; fi
run Updating
run Checking
same_as_site
run Updating
