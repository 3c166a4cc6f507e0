@import heddle.report.html.Page
@param Page page
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${page.policy()}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Heddle report</title>
<style>$unsafe{page.style()}</style>
</head>
<body>
<main id="overview">
@if(page.report().hasVerdicts())
@template.checks(page)
@else
@template.overview(page)
@endif
</main>
<%-- Where scripts run, a browser keeps <noscript> as text, and report.js parses a file when it is opened. --%>
@for(Page.File file : page.files())
<noscript id="text-${file.index()}">
@template.file(file, page.files().size())
</noscript>
@endfor
<div id="viewer" hidden></div>
<script>$unsafe{page.script()}</script>
</body>
</html>
