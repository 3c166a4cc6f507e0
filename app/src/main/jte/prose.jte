@import heddle.report.html.Markup
@param String message
!{var parts = Markup.parts(message);}
@for(int i = 0; i < parts.size(); i++)@if(i % 2 == 0)${parts.get(i)}@else<code>${parts.get(i)}</code>@endif@endfor
