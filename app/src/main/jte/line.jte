@import heddle.report.html.Side
@param Side.Line line
@param String id
@param String edit
<p id="${id}" data-n="${line.number() == 0 ? null : line.number()}" class="${line.whollyEdited() ? edit : null}">@for(Side.Piece piece : line.pieces())@if(piece.kind() == Side.Kind.WITNESS)<a href="#${piece.link()}">${piece.text()}</a>@elseif(piece.kind() == Side.Kind.EDITED && !line.whollyEdited())<span class="${edit}">${piece.text()}</span>@else${piece.text()}@endif@endfor</p>
