# shellcheck shell=bash
# Collects the copyright notices and licences of the libraries in a release's FOLDER, into FOLDER/notices.

# list_notice FOLDER DISTRIBUTION PACKAGE VERSION: the version says which source a recipient is owed.
list_notice() {
    mkdir -p "$1/notices/$3"
    echo "$3 $4 ($2)" >>"$1/notices/packages.txt"
}

# add_debian_copyright FOLDER PACKAGE VERSION COPYRIGHT_FILE
add_debian_copyright() {
    local notice=$1/notices/$2 licence
    list_notice "$1" Debian "$2" "$3"
    cp "$4" "$notice/copyright"
    # Debian only points to the common licences. LGPL 3 is a list of changes to GPL 3, and needs it.
    for licence in /usr/share/common-licenses/*; do
        if grep -qE "$licence([^-.0-9]|\.[^0-9]|\.?$)" "$4"; then cp "$licence" "$notice"; fi
    done
    if [[ -e $notice/LGPL-3 || -e $notice/LGPL ]]; then cp /usr/share/common-licenses/GPL-3 "$notice"; fi
}

# add_debian_notices FOLDER ROOT PACKAGE..., which are installed in / or unpacked in a sysroot.
add_debian_notices() {
    local package version
    for package in "${@:3}"; do
        if [[ $2 == / ]]; then
            version=$(dpkg-query -W -f '${Version}' "$package")
        else
            version=$(dpkg-deb --field "$2/debs/${package}_"*.deb Version)
        fi
        add_debian_copyright "$1" "$package" "$version" "${2%/}/usr/share/doc/$package/copyright"
    done
}

# conda_field PREFIX PACKAGE FIELD
conda_field() {
    sed -n "s/^    \"$3\": \"\(.*\)\",\?\$/\1/p" "$1/conda-meta/$2"-[0-9]*.json
}

# add_conda_notices FOLDER PREFIX PACKAGE...
add_conda_notices() {
    local package
    for package in "${@:3}"; do
        list_notice "$1" conda-forge "$package" "$(conda_field "$2" "$package" version)"
        cp -R "$(conda_field "$2" "$package" extracted_package_dir)/info/licenses/." "$1/notices/$package"
    done
}

# add_notices_of_link FOLDER LINK_MAP SYSROOT: of each package that the linker took code from. SYSROOT may be empty.
add_notices_of_link() {
    local library owner where package
    sed -n 's/^\(\/[^(]*\.a\)(.*/\1/p' "$2" | sort -u | while IFS= read -r library; do
        if [[ $3 && $library == "$3"/* ]]; then
            owner=$(grep -lxF ".${library#"$3"}" "$3"/contents/*) || die "no package of $3 has $library"
            echo "${owner##*/} $3"
        else
            # Where /lib is a link to /usr/lib, dpkg knows a file by one of its two paths.
            library=$(realpath "$library")
            owner=$(dpkg-query --search "$library" 2>/dev/null || dpkg-query --search "${library#/usr}") ||
                die "$library is from no package, so its notice is unknown"
            echo "${owner%%:*} /"
        fi
    done | sort -u | while read -r package where; do add_debian_notices "$1" "$where" "$package"; done
}
