document.querySelector('input[name="time_zone"]').value = Intl.DateTimeFormat().resolvedOptions().timeZone ?? "";
